project('scale', 'c', default_options: ['warning_level=2'])
assert(meson.get_compiler('c').has_function('strtol'))
scale = both_libraries('scale', 'scale.c', version: '1.2.3')
test('scale', executable('check', 'check.c', link_with: scale))
