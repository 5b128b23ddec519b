/* A panic ends the program, so nothing ever unwinds it. */
SECTIONS { /DISCARD/ : { *(.eh_frame .gcc_except_table*) } }
INSERT BEFORE .text;
