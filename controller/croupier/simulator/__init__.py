"""Play with no people and no hardware: on ptys in real time, or straight through the table at full speed."""
