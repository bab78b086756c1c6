export default async function Page({ params }) {
  return <p>{`A good read. MARK-book-${(await params).number}`}</p>;
}
