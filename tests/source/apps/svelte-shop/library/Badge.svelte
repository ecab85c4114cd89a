<script>
  const { children, ...rest } = $props();
</script>

<span class="kit-badge" {...rest}>{@render children()}</span>
