<script>
  const props = $props();
</script>

<label><input class="kit-input" {...props} /></label>
