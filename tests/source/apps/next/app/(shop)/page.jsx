import Link from "next/link";
import { Shop } from "../../src/Shop.jsx";

export default async function Page() {
  const greeting = await Promise.resolve("Welcome");
  return (
    <>
      <p data-case="awaited">{greeting}</p>
      <Link data-case="framework-link" href="/">Home</Link>
      <Shop />
    </>
  );
}
