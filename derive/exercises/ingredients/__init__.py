"""What the kinds on regression share: problems built backwards, common parts and topics."""
