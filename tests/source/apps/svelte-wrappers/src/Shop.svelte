<script>
  import Action from "./Action.svelte";
  import Panel from "./Panel.svelte";
  import Slotted from "./Slotted.svelte";
</script>

<Panel>
  <Action>One</Action>
  <Action>Two</Action><!-- is button:nth-of-type(2) -->
  <p class="own">Three</p><!-- is .own -->
</Panel>
<Slotted>
  <p class="slotted">Four</p><!-- is .slotted -->
</Slotted>
