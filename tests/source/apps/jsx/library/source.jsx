const Input = (props) => <input class="kit-input" {...props} />;
export const Field = (props) => (<label><Input {...props} /></label>);
export const Badge = (props) => <span class="kit-badge" {...props} />;
