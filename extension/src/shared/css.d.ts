/** The build turns a stylesheet into its minified text, with `@import`s inlined. */
declare module "*.css" {
  const text: string;
  export default text;
}
