<script>
  let { children, ...rest } = $props();
</script>

<section {...rest}>{@render children()}</section>
