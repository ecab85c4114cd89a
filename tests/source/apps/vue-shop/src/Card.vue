<script setup>
defineProps(["title"]);
</script>

<template>
  <article data-case="card" class="card">
    <h2 data-case="card-title">{{ title }}</h2>
    <div data-case="card-body" class="body"><slot /></div>
    <footer data-case="card-footer"><slot name="footer" /></footer>
  </article>
</template>
