"""Word lists, in lower case. They are data: the rules that use them are one level up."""
