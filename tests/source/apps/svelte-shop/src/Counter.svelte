<script>
  let count = $state(0);
</script>

<div data-case="counter">
  <button data-case="less" type="button" onclick={() => count--}>Fewer</button>
  <button data-case="more" type="button" onclick={() => count++}>More</button>
  <svg data-case="icon" width="24" height="24"><circle cx="12" cy="12" r="4" /></svg>
</div>
