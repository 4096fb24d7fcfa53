"""Certificates: verdicts that can be checked without trusting the prover. See docs/certificates.md."""
