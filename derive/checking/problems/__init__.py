"""What names mean under a problem, and which mistake a wrong value shows."""
