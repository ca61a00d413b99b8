- name: Ask each computer what it has
  hosts: all
  tasks:
    - name: Run the survey
      ansible.builtin.script:
        cmd: "survey.py {{ root }}/ {{ packages | join(' ') }}"
        executable: "{{ ansible_python_interpreter }}"
      changed_when: false
