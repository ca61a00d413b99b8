"""Makes the floor's computers match its list. `survey` and `switch` run on each computer, and the rest at the desk."""
