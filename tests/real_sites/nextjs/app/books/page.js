import Link from "next/link";

export default async function Page({ searchParams }) {
  const sheet = Number((await searchParams).page ?? 1);
  const numbers = [2, 1, 0].map((back) => sheet * 3 - back);
  return (
    <ul>
      {numbers.map((number) => (
        <li key={number}>
          <Link href={`/books/${number}`}>Volume {number}</Link>
        </li>
      ))}
      {sheet < 3 && <Link href={`/books?page=${sheet + 1}`}>More</Link>}
    </ul>
  );
}
