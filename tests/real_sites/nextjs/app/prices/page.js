export default function Page() {
  return <p>A paperback costs EUR 12.00. MARK-prices</p>;
}
