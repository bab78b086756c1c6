export function GET() {
  return Response.json({ text: "Three for the price of two. MARK-offer", terms: "/offer/terms" });
}
