"use client";
import Link from "next/link";
import { useEffect, useState } from "react";

// The offer and its link appear only in a browser.
export default function Page() {
  const [offer, setOffer] = useState(null);
  useEffect(() => {
    fetch("/api/offer")
      .then((answer) => answer.json())
      .then(setOffer);
  }, []);
  if (!offer) return <p>Loading…</p>;
  return (
    <p>
      {offer.text} <Link href={offer.terms}>Terms</Link>
    </p>
  );
}
