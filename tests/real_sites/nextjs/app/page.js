export default function Page() {
  return <p>We sell books, new and used. MARK-home</p>;
}
