export default function Page() {
  return <p>One for each customer. MARK-terms</p>;
}
