import Link from "next/link";

export const metadata = { title: "Corner Books" };

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <nav>
          <Link href="/">Home</Link> <Link href="/books">Books</Link>{" "}
          <Link href="/prices">Prices</Link> <Link href="/offer">Offer</Link>
        </nav>
        <main>{children}</main>
      </body>
    </html>
  );
}
