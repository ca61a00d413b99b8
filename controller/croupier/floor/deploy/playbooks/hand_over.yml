- name: Make a private folder
  ansible.builtin.tempfile:
    state: directory
    prefix: croupier-
  register: staging

- name: Unpack this computer's files in it
  ansible.builtin.unarchive:
    src: "{{ files }}"
    dest: "{{ staging.path }}"
