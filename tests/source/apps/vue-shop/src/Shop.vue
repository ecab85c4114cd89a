<script setup>
import { Badge, Field } from "ui-kit";
import Card from "./Card.vue";
import Counter from "./Counter.vue";

const title = "Kitchen";
const products = [
  { name: "Kettle", price: 30, stock: 4 },
  { name: "Teapot", price: 18, stock: 0 },
];
</script>

<template>
  <main data-case="main" class="shop">
    <h1 data-case="heading">{{ title }}</h1>
    <nav data-case="nav">
      <a data-case="first-link" href="/new">New</a>
      <a data-case="second-link" href="/sale">Sale</a>
    </nav>
    <Card title="Stock">
      <p data-case="slotted">Counted this morning</p>
      <table>
        <tbody>
          <tr v-for="product in products" :key="product.name" data-case="row">
            <td data-case="name-cell">{{ product.name }}</td>
            <td data-case="price-cell">{{ product.price }}</td>
            <td>
              <b v-if="product.stock > 0" data-case="in-stock">In stock</b>
              <b v-else data-case="sold-out">Sold out</b>
            </td>
          </tr>
        </tbody>
      </table>
    </Card>
    <Card title="Order">
      <Field data-case="library-field" name="street" />
      <Field data-case="second-library-field" name="town" />
      <Badge data-case="library-badge">
        <i data-case="in-library">Free delivery</i>
      </Badge>
      <Counter />
      <template #footer>
        <em data-case="named-slot">Ships in a day</em>
      </template>
    </Card>
  </main>
</template>
