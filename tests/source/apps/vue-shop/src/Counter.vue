<script setup>
import { ref } from "vue";

const count = ref(0);
</script>

<template>
  <div data-case="counter">
    <button data-case="less" type="button" @click="count--">Fewer</button>
    <button data-case="more" type="button" @click="count++">More</button>
    <svg data-case="icon" width="24" height="24"><circle cx="12" cy="12" r="4" /></svg>
  </div>
</template>
