<script setup>
import Shop from "../../src/Shop.vue";
</script>

<template>
  <div>
    <NuxtLink data-case="framework-link" to="/">Home</NuxtLink>
    <Shop />
  </div>
</template>
