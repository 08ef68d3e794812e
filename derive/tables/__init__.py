"""Reading a user's table, as people save them, and writing tables for spreadsheets."""
