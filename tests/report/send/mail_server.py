"""mail_server.py PORT plain|starttls|smtps CERTIFICATE KEY: appends each mail, parsed, to in/mails."""

import email
import email.policy
import json
import os
import re
import ssl
import sys
import threading

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


def refusal(pattern, text):
    """The status that the text asks for, until a test creates the file in/mended."""
    match = re.search(pattern, text)
    return match[1] if match and not os.path.exists("in/mended") else None


class Mailbox:
    async def handle_RCPT(self, server, session, envelope, address, options):
        if code := refusal(r"^refuse(\d{3})@", address):
            return f"{code}-This mailbox takes no mail\r\n{code} Ask its owner"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.strict)
        line = {name.lower(): str(value) for name, value in mail.items()}
        line.update({part.get_content_subtype(): part.get_content() for part in mail.iter_parts()})
        if code := refusal(r"cheap pills (\d{3})", line["plain"]):
            return f"{code} This is spam"
        line.update(recipients=envelope.rcpt_tos, signed_in=bool(session.authenticated))
        with open("in/mails", "a") as file:
            print(json.dumps(line), file=file)
        return "250 OK"


def check_password(server, session, envelope, mechanism, login):
    open("in/password-was-sent", "w").close()
    return AuthResult(success=login.password == b"mail/secret", handled=False)


port, mode, certificate, key = sys.argv[1:]
tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
tls.load_cert_chain(certificate, key)
Controller(
    Mailbox(),
    hostname="127.0.0.1",
    port=int(port),
    server_hostname="mail.test",
    ssl_context=tls if mode == "smtps" else None,
    tls_context=tls if mode == "starttls" else None,
    authenticator=check_password,
    auth_require_tls=False,
).start()
threading.Event().wait()
