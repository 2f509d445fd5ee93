"""A transfer test as a matrix of evolved-on against tested-on, with paired statistics."""
