export function Card(props) {
  return (
    <article data-case="card" className="card">
      <h2 data-case="card-title">{props.title}</h2>
      <div data-case="card-body" className="body">
        {props.children}
      </div>
      <footer data-case="card-footer">{props.footer}</footer>
    </article>
  );
}
