"""The window around the tabs: its session, workers, menus, and opening and saving."""
