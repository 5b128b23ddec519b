// There is no floating-point unit.
