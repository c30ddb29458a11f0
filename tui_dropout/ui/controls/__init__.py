"""What keys and clicks do. Whatever changes the state goes to the session as a command."""
