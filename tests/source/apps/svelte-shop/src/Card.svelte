<script>
  const { title, children, footer } = $props();
</script>

<article data-case="card" class="card">
  <h2 data-case="card-title">{title}</h2>
  <div data-case="card-body" class="body">{@render children()}</div>
  <footer data-case="card-footer">{@render footer?.()}</footer>
</article>
