// Which soft formats the machine has in assembly. One that does defines ASSEMBLED(name) as each routine's symbol.
#pragma once
