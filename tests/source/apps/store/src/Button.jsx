export function Button({ className, ...props }) {
  return <button type="button" className={`button ${className ?? ""}`} {...props} />;
}
