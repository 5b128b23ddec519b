	.byte 1
	wrong
