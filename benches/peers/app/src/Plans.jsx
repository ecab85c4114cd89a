function Card({ name, price }) {
  return (
    <section className="card">
      <h2>{name}</h2>
      <p>${price} a month</p>
      <button className="buy">Buy now</button>
    </section>
  );
}

export function Plans() {
  return (
    <main>
      <Card name="Starter" price={9} />
      <Card name="Team" price={29} />
      <Card name="Business" price={99} />
    </main>
  );
}
