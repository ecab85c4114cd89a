<script setup>
defineProps(["kind"]);
</script>

<template>
  <button type="button"><slot /></button>
</template>
