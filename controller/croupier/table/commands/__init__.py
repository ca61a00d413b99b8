"""What each command does. A plan is either the reason that it is refused, or the action; making one changes nothing."""
