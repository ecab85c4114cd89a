<script>
  import { Badge, Field } from "ui-kit";
  import Card from "./Card.svelte";
  import Counter from "./Counter.svelte";

  const title = "Kitchen";
  const products = [
    { name: "Kettle", price: 30, stock: 4 },
    { name: "Teapot", price: 18, stock: 0 },
  ];
</script>

<main data-case="main" class="shop">
  <h1 data-case="heading">{title}</h1>
  <nav data-case="nav">
    <a data-case="first-link" href="/new">New</a>
    <a data-case="second-link" href="/sale">Sale</a>
  </nav>
  <Card title="Stock">
    <p data-case="slotted">Counted this morning</p>
    <table>
      <tbody>
        {#each products as product}
          <tr data-case="row">
            <td data-case="name-cell">{product.name}</td>
            <td data-case="price-cell">{product.price}</td>
            <td>
              {#if product.stock > 0}
                <b data-case="in-stock">In stock</b>
              {:else}
                <b data-case="sold-out">Sold out</b>
              {/if}
            </td>
          </tr>
        {/each}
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
    {#snippet footer()}
      <em data-case="named-slot">Ships in a day</em>
    {/snippet}
  </Card>
</main>
