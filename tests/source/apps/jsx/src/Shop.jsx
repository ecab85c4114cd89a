import { Badge, Field } from "ui-kit";
import { Card } from "./Card.jsx";
import { Counter } from "./Counter.jsx";

const products = [
  { name: "Kettle", price: 30, stock: 4 },
  { name: "Teapot", price: 18, stock: 0 },
];

function Heading(props) {
  return <h1 data-case="heading">{props.text}</h1>;
}

export function Shop() {
  return (
    <main data-case="main" className="shop">
      <Heading text="Kitchen" />
      <nav data-case="nav">
        <a data-case="first-link" href="/new">
          New
        </a>
        <a data-case="second-link" href="/sale">
          Sale
        </a>
      </nav>
      <Card title="Stock">
        <p data-case="slotted">Counted this morning</p>
        <table>
          <tbody>
            {products.map((product) => (
              <tr data-case="row" key={product.name}>
                <td data-case="name-cell">{product.name}</td>
                <td data-case="price-cell">{product.price}</td>
                <td>
                  {product.stock > 0 ? (
                    <b data-case="in-stock">In stock</b>
                  ) : (
                    <b data-case="sold-out">Sold out</b>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Card>
      <Card title="Order" footer={<em data-case="named-slot">Ships in a day</em>}>
        <Field data-case="library-field" name="street" />
        <Field data-case="second-library-field" name="town" />
        <Badge data-case="library-badge">
          <i data-case="in-library">Free delivery</i>
        </Badge>
        <Counter />
      </Card>
    </main>
  );
}
