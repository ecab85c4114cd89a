<script>
  let { class: extra, children } = $props();
</script>

<button class="action {extra}">{@render children()}</button>
