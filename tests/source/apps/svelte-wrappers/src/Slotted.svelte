<script>
  import Panel from "./Panel.svelte";
</script>

<Panel><slot /></Panel>
