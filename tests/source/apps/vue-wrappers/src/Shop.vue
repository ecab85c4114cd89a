<script setup>
import { h } from "vue";
import { badge, cells } from "./cells.js";
import Panel from "./Panel.vue";
import Action from "./Action.vue";

const isOpen = false;
const label = "Same";
const Cell = (props) => h(props.render);
const Calling = { props: ["render"], setup: (props) => () => props.render() };
</script>

<template>
  <main>
    <p v-if="isOpen" class="state">{{ label }}</p>
    <p v-else class="state">{{ label }}</p><!-- is .state -->
    <Panel>
      <Action>{{ label }}</Action>
      <Action>{{ label }}</Action><!-- is section:nth-of-type(1) button:nth-of-type(2) -->
    </Panel>
    <Panel>
      <Action v-for="row in 2" :key="row" kind="plain">{{ label }}</Action>
      <Action kind="loud">{{ label }}</Action><!-- is section:nth-of-type(2) button:nth-of-type(3) -->
    </Panel>
    <div><Cell v-for="cell in cells" :key="cell" :render="cell" /></div>
    <aside><Calling :render="badge" /></aside>
  </main>
</template>
