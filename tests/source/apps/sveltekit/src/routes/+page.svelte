<script>
  import Shop from "../Shop.svelte";
</script>

<a data-case="page-link" href="/">Home</a>
<Shop />
