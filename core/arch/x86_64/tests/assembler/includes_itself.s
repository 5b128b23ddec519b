	.include "includes_itself.s"
