%ifndef INCLUDED
%define INCLUDED
db "once"
%endif
