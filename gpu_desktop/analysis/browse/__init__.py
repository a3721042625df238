"""Looking through a list: searching, filtering, sorting and rolling up."""
