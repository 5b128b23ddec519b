	.byte 0xaa
	.set from_include, 5
